# RUN: python3 %s
"""A rule that cannot be read is refused by its number and offset."""
from shell import refuses

OP = "--op rule.evaluate --input ends=1,2"
for rule, message in [
    ("$0\n$1 $2", "rule 1, at offset 3: 'and', 'or' or the rule's end"),
    ("$a", "offset 1: a decimal number"), ("size < 4294967296", "up to 4294967295"),
    ("size < 10KB", "offset 7: a decimal number"), ("#0 = 1", "offset 3: one of =="),
    ("($0", "offset 3: 'and', 'or' or ')'"), ("$0 and", "offset 6: a condition is wanted"),
    ("nottrue", "offset 0: a condition"), ("(" * 9999, "nests more than 64 deep"),
    ("not " * 9999, "nests more than 64 deep"), ("", "there is no rule"),
]:
    refuses(f"{OP} --input ids=0,0 --input offsets=0,2 --param 'rules={rule}'", message)
refuses(f"{OP} --input ids=0 --input offsets=0,2 --param rules=true", "differ in length")
refuses(f"{OP} --input ids=0,0 --input offsets=0,2,1 --param rules=true", "'offsets'", "2")
