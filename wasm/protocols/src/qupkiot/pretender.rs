//! Someone in a device's place who has no private key, and sends prepared messages whatever the server says.

use lab_crypto::context;

use super::failure::{BAD_HELLO, Refusal};
use super::initiator::seal_hello;
use super::message::{self, FINISHED, Kind, Message, Nonce};
use super::schedule::Schedule;
use super::session::{Output, Role};
use super::{Identity, Variant};

pub struct Pretender {
    confirmations: Vec<Message>,
}

impl Pretender {
    /// Anyone can make a good hello from public keys. The reply cannot be read, so its nonce and the secret are guessed.
    pub fn impostor(
        variant: Variant,
        victim: &Identity,
        server_key: &[u8],
        parameters: &[u8],
        output: &mut Output,
    ) -> Result<Self, Refusal> {
        let nonces: [Nonce; 2] = [context::random_bytes(), context::random_bytes()];
        let hello = message::first(Kind::Hello, parameters, &seal_hello(victim, server_key, &nonces[0])?.bytes);
        let guess = Schedule::session(variant, &[context::random_bytes()], nonces, [&hello, &hello]);
        output.send(hello);
        let echo = guess.confirmation(Kind::Echo, "device echo", &nonces[1]);
        Ok(Self { confirmations: vec![echo, guess.confirmation(Kind::Finished, "device finished", FINISHED)] })
    }

    /// Repeats overheard messages. Only the transport parameters are new, since QUIC ties them to the connection.
    pub fn replaying(overheard: &[Message], parameters: &[u8], output: &mut Output) -> Result<Self, Refusal> {
        let (hello, confirmations) = overheard.split_first().ok_or(&BAD_HELLO)?;
        output.send(message::first(hello.kind, parameters, message::split_first(hello)?.1));
        Ok(Self { confirmations: confirmations.into() })
    }
}

impl Role for Pretender {
    fn receive(&mut self, message: Message, output: &mut Output) -> Result<(), Refusal> {
        match message.kind {
            Kind::Reply | Kind::Resumed => output.leave_initial(),
            _ => self.confirmations.drain(..).for_each(|confirmation| output.send(confirmation)),
        }
        Ok(())
    }
}
