"""An hq-interop server or client on aioquic, on loopback. It prints one line for each thing that it sees."""

import argparse
import asyncio
import datetime
import pathlib

from aioquic.asyncio import QuicConnectionProtocol
from aioquic.asyncio.server import QuicServer
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import QuicConnection
from aioquic.quic.events import ConnectionTerminated, HandshakeCompleted, StreamDataReceived
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding

LOOPBACK = "127.0.0.1"
SERVER_NAME = "server.test"


def say(*words):
    print(*words, flush=True)


class Peer(QuicConnectionProtocol):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.lengths = {}
        self.is_secured = False
        self.has_message = asyncio.Event()

    def quic_event_received(self, event):
        is_client = self._quic.configuration.is_client
        if isinstance(event, HandshakeCompleted):
            self.is_secured = True
            kind = "0-rtt" if event.early_data_accepted else "resumed" if event.session_resumed else "full"
            say("handshake", kind, event.alpn_protocol)
        elif isinstance(event, StreamDataReceived):
            self.lengths[event.stream_id] = self.lengths.get(event.stream_id, 0) + len(event.data)
            if event.end_stream:
                say("message" if self.is_secured else "early message", self.lengths[event.stream_id])
                self.has_message.set()
                if not is_client:
                    self.send(event.stream_id)
        elif isinstance(event, ConnectionTerminated) and not is_client:
            say("closed", event.error_code)

    def send(self, stream):
        self._quic.send_stream_data(stream, b"." * options.size, end_stream=True)
        self.transmit()


def certificate(name, key, issuer, issuer_key, extension):
    def distinguished(text):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    builder = x509.CertificateBuilder(
        issuer_name=distinguished(issuer),
        subject_name=distinguished(name),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime.datetime(2020, 1, 1),
        not_valid_after=datetime.datetime(2099, 1, 1),
    )
    return builder.add_extension(extension, critical=False).sign(issuer_key, hashes.SHA256())


async def serve():
    """Writes its root certificate, prints its port, and serves until it is killed."""
    root_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    root = certificate("root", root_key, "root", root_key, x509.BasicConstraints(True, None))
    leaf = certificate("leaf", key, "root", root_key, x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME)]))
    options.root.write_bytes(root.public_bytes(Encoding.DER))
    tickets = {}
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: QuicServer(
            configuration=QuicConfiguration(
                is_client=False, alpn_protocols=["hq-interop"], certificate=leaf, private_key=key
            ),
            create_protocol=Peer,
            session_ticket_handler=lambda ticket: tickets.update({ticket.ticket: ticket}),
            session_ticket_fetcher=lambda label: None if options.forget else tickets.pop(label, None),
            retry=options.retry,
        ),
        local_addr=(LOOPBACK, 0),
    )
    say(transport.get_extra_info("sockname")[1])
    await asyncio.Future()


async def connect():
    """Makes two connections, the second with the first one's ticket and an early request."""
    root = x509.load_der_x509_certificate(options.root.read_bytes()).public_bytes(Encoding.PEM)
    tickets = asyncio.Queue()
    ticket = None
    for _ in range(2):
        configuration = QuicConfiguration(
            alpn_protocols=["hq-interop"], server_name=SERVER_NAME, cadata=root, session_ticket=ticket
        )
        connection = QuicConnection(configuration=configuration, session_ticket_handler=tickets.put_nowait)
        transport, peer = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: Peer(connection), local_addr=(LOOPBACK, 0)
        )
        peer.connect((LOOPBACK, options.port), transmit=False)
        peer.send(connection.get_next_available_stream_id())
        await peer.has_message.wait()
        ticket = await tickets.get()
        peer.close()
        transport.close()


parser = argparse.ArgumentParser()
parser.add_argument("--root", type=pathlib.Path, help="the server's root certificate, in DER")
parser.add_argument("--size", type=int, help="of each message that it sends")
parser.add_argument("--port", type=int, help="be a client of this port")
parser.add_argument("--retry", action="store_true")
parser.add_argument("--forget", action="store_true", help="know no ticket again")
options = parser.parse_args()
asyncio.run(asyncio.wait_for(connect() if options.port else serve(), 60))
