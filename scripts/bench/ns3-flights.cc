// The ns-3 side of the benchmark: clients that each exchange four flights with a server of their own, on a link of
// their own, with static routes and no tracing. That is ns-3's fastest layout for this work.

#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/network-module.h>
#include <ns3/point-to-point-module.h>
#include <ns3/traffic-control-module.h>
#include <sys/resource.h>

#include <deque>

using namespace ns3;

constexpr uint32_t FLIGHTS[] = {1143, 5248, 80, 494};
constexpr uint16_t PORT = 5000;
uint32_t finished = 0;

struct Player {
  uint32_t awaited;
  uint32_t received = 0;

  void Accept(Ptr<Socket> socket, const Address&) { socket->SetRecvCallback(MakeCallback(&Player::Receive, this)); }

  void Begin(Ptr<Socket> socket) { socket->Send(Create<Packet>(FLIGHTS[0])); }

  void Receive(Ptr<Socket> socket) {
    while (Ptr<Packet> packet = socket->Recv()) received += packet->GetSize();
    if (awaited > 3 || received < FLIGHTS[awaited]) return;
    received = 0;
    if (awaited < 3) socket->Send(Create<Packet>(FLIGHTS[awaited + 1]));
    if (awaited == 3) finished++;
    if (awaited >= 2) socket->Close();
    awaited += 2;
  }
};

int main(int, char** arguments) {
  const uint32_t clients = std::stoul(arguments[1]);
  Config::SetDefault("ns3::TcpL4Protocol::SocketType", StringValue("ns3::TcpNewReno"));
  Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1460));

  PointToPointHelper link;
  link.SetDeviceAttribute("DataRate", StringValue("10Mbps"));
  link.SetDeviceAttribute("Mtu", UintegerValue(1600));
  link.SetChannelAttribute("Delay", StringValue("50ms"));
  link.DisableFlowControl();
  InternetStackHelper stack;
  stack.SetIpv6StackInstall(false);
  stack.SetRoutingHelper(Ipv4StaticRoutingHelper());
  Ptr<UniformRandomVariable> spread = CreateObject<UniformRandomVariable>();
  const Ipv4Address addresses[] = {"10.0.0.1", "10.0.0.2"};
  std::deque<Player> players;

  for (uint32_t index = 0; index < clients; index++) {
    NodeContainer nodes(2);
    stack.Install(nodes);
    NetDeviceContainer devices = link.Install(nodes);
    // Every pair has the same two addresses, which spares ns-3's search for duplicates.
    for (uint32_t side = 0; side < 2; side++) {
      Ptr<Ipv4> ip = nodes.Get(side)->GetObject<Ipv4>();
      const uint32_t interface = ip->AddInterface(devices.Get(side));
      ip->AddAddress(interface, Ipv4InterfaceAddress(addresses[side], "/30"));
      ip->SetUp(interface);
    }

    Ptr<Socket> listener = Socket::CreateSocket(nodes.Get(1), TcpSocketFactory::GetTypeId());
    listener->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
    listener->Listen();
    listener->SetAcceptCallback(MakeNullCallback<bool, Ptr<Socket>, const Address&>(),
                                MakeCallback(&Player::Accept, &players.emplace_back(Player{0})));

    Player* client = &players.emplace_back(Player{1});
    Ptr<Socket> socket = Socket::CreateSocket(nodes.Get(0), TcpSocketFactory::GetTypeId());
    socket->SetConnectCallback(MakeCallback(&Player::Begin, client), MakeNullCallback<void, Ptr<Socket>>());
    socket->SetRecvCallback(MakeCallback(&Player::Receive, client));
    const InetSocketAddress server(addresses[1], PORT);
    Simulator::Schedule(Seconds(spread->GetValue(0, 10)), [socket, server] { socket->Connect(server); });
  }
  Simulator::Run();

  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  const double cpu = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  printf("{\"finished\": %u, \"cpu\": %f, \"memory\": %ld}\n", finished, cpu, usage.ru_maxrss * 1024);
  fflush(stdout);
  // Tearing the nodes down is no part of the work.
  std::_Exit(0);
}
