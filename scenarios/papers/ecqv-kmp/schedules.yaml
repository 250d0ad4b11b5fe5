# How much of the time is the TSCH schedule, which the paper does not give: RFC 8180's example against the defaults of
# two OpenWSN releases of the paper's day.
version: 1
name: "ECQV: three TSCH schedules"
repeat: 30
crypto: sized
protocol: ecqv-kmp
traffic: { connections: 2, interval: 1 min }
sweep:
  schedule:
    RFC 8180: { link.slot: 10 ms, link.slotframe: 101, link.sharedCells: 1 }
    OpenWSN 1.4: { link.slot: 15 ms, link.slotframe: 9, link.sharedCells: 4 }
    OpenWSN 1.8: { link.slot: 15 ms, link.slotframe: 11, link.sharedCells: 5 }
