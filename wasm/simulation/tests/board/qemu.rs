//! The firmware's QEMU build: the code that a chip runs, within the memory of an ESP32-C3.

use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lab_board::{Decoder, Frame, kind};
use lab_simulation::testing;
use serde_json::{Value, json};

use crate::line::{Line, Port, ecqv, mqtt, play, tls13};
use crate::requests::{assert_self_test_passes, measure_all};

const MACHINE: &str = "-M virt -cpu rv32,a=false,f=false,d=false -bios none -nic none -display none -monitor none -serial stdio -icount shift=0";

struct Qemu {
    child: Child,
    frames: Receiver<Frame>,
}

fn start() -> Option<Port> {
    let image = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packages/serial/generated/firmware/qemu.elf");
    let mut command = Command::new("qemu-system-riscv32");
    command.args(MACHINE.split(' ')).arg("-kernel").arg(&image).stdin(Stdio::piped()).stdout(Stdio::piped());
    let Some(mut child) = image.exists().then(|| command.spawn().ok()).flatten() else {
        let reason = "this test needs qemu-system-riscv32, and the firmware that `npm run setup` provides";
        assert!(std::env::var_os("CI").is_none(), "{reason}");
        eprintln!("Skipped: {reason}.");
        return None;
    };
    let (output, (sender, frames)) = (BufReader::new(child.stdout.take()?), mpsc::channel());
    std::thread::spawn(move || {
        let mut decoder = Decoder::default();
        output
            .bytes()
            .map_while(Result::ok)
            .filter_map(|byte| decoder.push(byte))
            .try_for_each(|frame| sender.send(frame))
    });
    let qemu = Qemu { child, frames };
    assert_eq!(qemu.next().map(|frame| frame.kind), Some(kind::STARTED));
    Some(Port::new(qemu))
}

impl Qemu {
    fn next(&self) -> Option<Frame> {
        self.frames.recv_timeout(Duration::from_secs(60)).ok()
    }
}

impl Line for Qemu {
    fn exchange(&mut self, request: &Frame) -> Vec<Frame> {
        self.child.stdin.as_mut().unwrap().write_all(&request.encode()).unwrap();
        let mut frames = Vec::<Frame>::new();
        while frames.last().is_none_or(|frame| ![kind::REPLY, kind::ERROR].contains(&frame.kind)) {
            let last = frames.last().map(|frame| String::from_utf8_lossy(&frame.payload).into_owned());
            let frame = self.next().filter(|frame| frame.kind != kind::STARTED);
            frames.push(frame.unwrap_or_else(|| panic!("the firmware stopped after {last:?}")));
        }
        for line in frames.iter().filter(|frame| frame.kind == kind::LOG) {
            println!("{}", String::from_utf8_lossy(&line.payload));
        }
        frames
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[test]
fn the_firmware_passes_its_self_test_and_measures_every_primitive() {
    let Some(mut port) = start() else { return };
    assert_self_test_passes(&mut port);
    for measured in measure_all(&mut port) {
        println!("{measured}");
        assert!(measured["seconds"].as_f64() > Some(0.0) && measured["stackBytes"].as_u64() > Some(0), "{measured}");
    }
}

fn largest_traffic() -> Value {
    json!({"traffic.request": 7168, "traffic.response": 8192})
}

#[test]
fn the_longest_chains_that_the_engine_accepts_fit_the_firmwares_memory() {
    let Some(port) = start() else { return };
    let ports = &mut [port];
    for (signature, mutual, tickets) in [
        ("ml-dsa-44", true, 0),
        ("ml-dsa-44", false, 8),
        ("ml-dsa-65", true, 1),
        ("ml-dsa-87", true, 1),
        ("ml-dsa-87", false, 0),
    ] {
        let point = |length| {
            let more = json!({
                "protocol.keyExchange": "ml-kem-1024", "protocol.signature": signature, "protocol.chainLength": length,
                "protocol.mutual": mutual, "protocol.resumption": if tickets > 0 { "0-rtt" } else { "none" },
                "protocol.tickets": tickets, "traffic.connections": 2,
            });
            tls13(testing::with(largest_traffic(), more))
        };
        let is_accepted = |point: &Value| testing::plan(point.clone()).unwrap().check_boards(1).is_ok();
        let longest = (1..=6).rev().map(point).find(is_accepted).unwrap();
        println!("{longest}");
        play(longest, ports).assert_agreed();
    }
}

#[test]
fn the_firmware_holds_the_servers_keys_after_each_handshake() {
    let Some(port) = start() else { return };
    let ports = &mut [port];
    for point in [
        tls13(json!({})),
        mqtt(json!({})),
        ecqv(json!({})),
        tls13(
            json!({"protocol.keyExchange": "x25519-ml-kem-768", "protocol.resumption": "0-rtt", "traffic.connections": 2}),
        ),
        mqtt(largest_traffic()),
    ] {
        let played = play(point.clone(), ports);
        println!("{point}: {:?}", played.boards);
        played.assert_agreed();
        assert!(played.get(0, "cpu_s") > 0.001);
    }
}
