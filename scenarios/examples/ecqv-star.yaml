# Six TelosB motes ask their coordinator for a link key at once. It has room for one key agreement, so it ignores the
# rest, who time out and ask again. The Star view shows them being secured one by one.
version: 1
name: A star secured child by child
devices: 6
protocol: ecqv-kmp
traffic: { request: 40 B }
