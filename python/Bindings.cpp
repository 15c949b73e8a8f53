//===- Bindings.cpp - The arrays' core as the module vyre._core -----------===//

#include "Helper.h"
#include "vyre/Arrays/Core.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <future>
#include <pthread.h>

namespace nb = nanobind;
using namespace vyre;
using namespace vyre::arrays;
using namespace vyre::arrays::core;

using Bytes = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Arguments = std::map<std::string, Tensor>;

static thread_local std::unique_ptr<python::Helper> helper;

/// Runs `work` on another thread, so that Ctrl-C can end the wait. The work
/// then goes on unseen, so it must own all that it uses.
template <typename Work>
static auto awaitHeedingSignals(Work work) {
  auto task =
      std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
  // A signal's handler may call this again, and then needs another.
  std::unique_ptr<python::Helper> own =
      helper ? std::move(helper) : std::make_unique<python::Helper>();
  own->start([task] { (*task)(); });
  auto isDone = [&] {
    nb::gil_scoped_release release;
    return own->waitFor(std::chrono::milliseconds(50));
  };
  while (!isDone())
    if (PyErr_CheckSignals() != 0)
      throw nb::python_error();
  helper = std::move(own);
  return task->get_future().get();
}

static void bindOps(nb::module_ &m) {
  nb::class_<Port>(m, "Port")
      .def_ro("name", &Port::name)
      .def_ro("type", &Port::type)
      .def_ro("summary", &Port::summary)
      .def_prop_ro("is_optional",
                   [](const Port &port) {
                     return port.isOptional ||
                            port.role == Port::Role::Capacity;
                   })
      .def_prop_ro("holds_indices", &Port::holdsIndices)
      .def_prop_ro(
          "is_status",
          [](const Port &port) { return port.role == Port::Role::Status; })
      .def_prop_ro("kind", [](const Port &port) {
        return std::array{"input", "scalar", "flag", "output"}[int(port.kind)];
      });
  nb::class_<LibraryOpInfo>(m, "Op")
      .def_ro("name", &LibraryOpInfo::name)
      .def_ro("summary", &LibraryOpInfo::summary)
      .def_ro("description", &LibraryOpInfo::description)
      .def_ro("ports", &LibraryOpInfo::ports, nb::rv_policy::copy);
  m.def("list_ops", listOps, nb::rv_policy::reference);

  nb::class_<Tensor>(m, "Tensor")
      .def(nb::init<Elements, Shape>())
      .def_ro("elements", &Tensor::elements, nb::rv_policy::copy)
      .def_ro("shape", &Tensor::shape);
  m.def("run_op",
        [](size_t device, const std::string &op, const Arguments &arguments,
           const std::map<std::string, Setting> &settings) {
          return awaitHeedingSignals(
              [=] { return runOp(device, op, arguments, settings); });
        });

  nb::class_<Function::Parameter>(m, "Parameter")
      .def_ro("name", &Function::Parameter::name)
      .def_ro("type", &Function::Parameter::type, nb::rv_policy::copy)
      .def_ro("is_scalar", &Function::Parameter::isScalar);
  nb::class_<Function>(m, "Function")
      .def("get_parameters", &Function::getParameters)
      .def("run", [](const Function &function, const Arguments &arguments,
                     const Shape &grid) {
        return awaitHeedingSignals([=] { return function(arguments, grid); });
      });
  m.def("load", [](size_t device, const nb::bytes &file,
                   const std::string &name, const std::string &entry) {
    return awaitHeedingSignals(
        [=, text = std::string(file.c_str(), file.size())] {
          return Function(device, text, name, entry);
        });
  });
}

NB_MODULE(_core, m) {
  nb::exception<Error> error(m, "Error", PyExc_RuntimeError);
  // What is leaked is types that daemon threads still hold.
  nb::set_leak_warnings(false);
  // A child has none of its parent's threads.
  pthread_atfork(nullptr, nullptr, [] { std::ignore = helper.release(); });
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;

  nb::class_<DeviceDescription>(m, "DeviceDescription")
      .def_ro("name", &DeviceDescription::name)
      .def_ro("driver", &DeviceDescription::driver);
  m.def("list_devices", listDevices, Unlocked());
  m.def("get_default_device", getDefaultDevice, Unlocked());

  nb::class_<DType>(m, "DType")
      .def(nb::init<char, uint32_t>())
      .def_ro("kind", &DType::kind)
      .def_ro("size", &DType::size);
  nb::class_<Axis>(m, "Axis").def(nb::init<uint64_t, uint64_t, uint64_t>());
  nb::class_<Elements>(m, "Elements")
      .def_prop_ro("type", &Elements::getType)
      .def_prop_ro("size", &Elements::size)
      .def_prop_ro("device", &Elements::getDevice)
      .def("evaluate",
           [](const Elements &elements) {
             awaitHeedingSignals([=] { elements.evaluate(); });
           })
      .def("read", [](const Elements &elements, const Bytes &bytes) {
        if (bytes.size() != elements.size() * elements.getType().size)
          throw Error("the memory to read into is of another size");
        awaitHeedingSignals([=] { elements.read(bytes.data()); });
      });

  m.def("upload", [](size_t device, DType type,
                     const nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig,
                                       nb::device::cpu> &bytes) {
    nb::gil_scoped_release release;
    return upload(device, type, bytes.data(), bytes.size() / type.size);
  });
  m.def("fill", core::fill, Unlocked());
  m.def("iota", core::iota, Unlocked());
  m.def("apply", core::apply, Unlocked());
  m.def("convert", convert, Unlocked());
  m.def("bitcast", bitcast, Unlocked());
  m.def("repeat", repeat, Unlocked());
  m.def("reduce", core::reduce, Unlocked());
  m.def("gather", gather, Unlocked());
  m.def("slice", core::slice, Unlocked());
  m.def("concatenate", concatenate, Unlocked());
  m.def("multiply_matrices", multiplyMatrices, Unlocked());
  m.def("multiply_running", multiplyRunning, Unlocked());
  bindOps(m);
}
