# The paper's Figure 2: two TelosB motes agree on a link key, and a minute later on another from the cached pre-link key.
#
# The paper does not give its TSCH schedule. One shared cell in 101 slots of 10 ms is calibrated to its 18.831 s.
version: 1
name: "ECQV: first agreement and re-keying"
repeat: 30
protocol: ecqv-kmp
traffic: { connections: 2, interval: 1 min }
