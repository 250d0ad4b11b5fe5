# The paper's Table 1: an implicit certificate fits in one frame, and an explicit one of 864 bytes needs nine.
version: 1
name: "ECQV: implicit against explicit certificates"
repeat: 10
protocol: ecqv-kmp
sweep:
  protocol.certificates: [implicit, explicit]
