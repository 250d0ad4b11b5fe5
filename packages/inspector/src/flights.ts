// Flights have no framing on the wire: both sides know the sizes. So the trace's marks say where each ends.

import type { Message, Packet, Trace } from '@handshake-lab/engine';
import { type Cargo, type Format, Layer } from './layer.ts';
import { Reassembly } from './reassembly.ts';

function flight({ label, help, purpose }: Message, inDatagram: boolean): Format {
  const handshake = purpose !== 'application';
  return {
    kind: 'message',
    protocol: 'Flights',
    name: label,
    help,
    handshake,
    purpose: handshake ? 'opaque' : 'application',
    read(cursor) {
      if (inDatagram) cursor.number('turn', 1, 'Which flight this datagram belongs to, from 0.');
      if (inDatagram && cursor.remaining >= 3)
        cursor.littleEndian('datagram_number', 3, 'Its place in the flight, from 0.');
      if (cursor.remaining > 0) cursor.bytes('filler', cursor.remaining, 'Zeros: only the size of a flight matters.');
    },
  };
}

export class FlightReader {
  private readonly flights = new Map<number, Reassembly>();

  constructor(private readonly trace: Trace) {}

  add(packet: Packet, carrier: Layer, payloadAt: number): void {
    let at = payloadAt;
    for (const { message: index, start, length } of packet.carries) {
      const message = this.trace.messages[index];
      if (!message) continue;
      const make = (cargo: Cargo) => new Layer(flight(message, packet.transport === 'udp'), cargo);
      const stream = this.flights.get(index) ?? new Reassembly({ measure: () => message.length, make });
      this.flights.set(index, stream);
      stream.add(carrier, at, Math.min(length, carrier.bytes.length - at), start);
      at += length;
    }
  }

  finish(): void {
    for (const stream of this.flights.values()) stream.finish();
  }
}
