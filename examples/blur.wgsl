// vyre-run examples/blur.wgsl --grid 1 --input settings=1,0.25 --input signal=0,4,8,4,0 --size blurred=5
//
// Smooths a signal: each sample gives a share of itself to its neighbours.

struct Settings {
  radius: i32,
  share: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage> signal: array<f32>;
@group(0) @binding(2) var<storage, read_write> blurred: array<f32>;

override width = 64u;

fn read(i: i32) -> f32 {
  return signal[clamp(i, 0, i32(arrayLength(&signal)) - 1)];
}

@compute @workgroup_size(width)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&blurred) {
    return;
  }
  let i = i32(id.x);
  var sum = read(i);
  for (var distance = 1; distance <= settings.radius; distance++) {
    sum += settings.share * (read(i - distance) + read(i + distance) - 2 * read(i));
  }
  blurred[i] = sum;
}
