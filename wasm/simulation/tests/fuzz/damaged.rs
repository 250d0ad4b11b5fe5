//! A protocol whose programs get a share of their input damaged.

use lab_base::Random;
use lab_fuzz::damage;
use lab_protocols::{Cast, Extra, Holds, Input, Io, Program, Protocol, Stage};

pub struct Damaged {
    pub protocol: Box<dyn Protocol>,
    pub share: f64,
}

impl Protocol for Damaged {
    fn cast_impostors(&self, stage: &Stage, holds: Holds) -> Cast {
        self.protocol.cast_impostors(stage, holds)
    }

    fn cast(&self, stage: &Stage) -> Cast {
        let mut count = 0;
        let mut wrap = |program| -> Box<dyn Program> {
            count += 1;
            Box::new(Receiver { program, share: self.share, random: stage.seeds.stream("damage", count) })
        };
        let cast = self.protocol.cast(stage);
        Cast {
            server: wrap(cast.server),
            devices: cast.devices.into_iter().map(&mut wrap).collect(),
            extras: cast.extras.into_iter().map(|extra| Extra { program: wrap(extra.program), ..extra }).collect(),
            ..cast
        }
    }
}

struct Receiver {
    program: Box<dyn Program>,
    share: f64,
    random: Random,
}

impl Program for Receiver {
    fn handle(&mut self, input: Input<'_>, io: &mut dyn Io) {
        let mut copy;
        let mut damaged = input;
        if let Input::Data { bytes, .. } | Input::Datagram { bytes, .. } | Input::Frame { bytes, .. } = &mut damaged
            && self.random.chance(self.share)
        {
            copy = bytes.to_vec();
            damage(&mut copy, &mut self.random);
            *bytes = &copy;
            self.program.handle(damaged, io);
            // A forgery may come ahead of the true bytes, or in their place.
            if self.random.chance(0.7) {
                return;
            }
        }
        self.program.handle(input, io);
    }
}
