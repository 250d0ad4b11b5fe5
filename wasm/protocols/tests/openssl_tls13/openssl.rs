//! The `openssl` program, working in a scratch folder.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs, process};

use lab_crypto::certificate::{self, CertificateDer, TrustAnchor};

pub struct OpenSsl {
    program: PathBuf,
    folder: PathBuf,
}

impl OpenSsl {
    /// `None`, having said so, if there is no OpenSSL with ML-KEM and ML-DSA. In CI that is a failure.
    pub fn find(test: &str) -> Option<Self> {
        let program = PathBuf::from(env::var_os("HANDSHAKE_LAB_OPENSSL").unwrap_or("openssl".into()));
        let groups = Command::new(&program).args(["list", "-tls-groups"]).output();
        if !groups.is_ok_and(|groups| String::from_utf8_lossy(&groups.stdout).contains("X25519MLKEM768")) {
            let reason = "this needs OpenSSL 3.5 or later, on PATH or in HANDSHAKE_LAB_OPENSSL";
            assert!(env::var_os("CI").is_none(), "{reason}");
            // Unlike `eprintln!`, this is not captured when the test passes.
            writeln!(io::stderr(), "skipped {test}: {reason}").ok();
            return None;
        }
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}-{}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        let openssl = Self { program, folder };
        openssl.write("empty.cnf", b"");
        Some(openssl)
    }

    pub fn write(&self, file: &str, content: &[u8]) {
        fs::write(self.folder.join(file), content).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments.split_whitespace()).current_dir(&self.folder).env("OPENSSL_CONF", "empty.cnf");
        command
    }

    fn run(&self, arguments: &str) -> Vec<u8> {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "openssl {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn spawn(&self, arguments: &str) -> Peer {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        Peer { child: command.spawn().unwrap(), output: BufReader::new(reader) }
    }

    /// Makes a root, an intermediate and a leaf, which [`OWN_CHAIN`] names, and gives the root.
    pub fn issue_chain(&self, new_key: &str) -> TrustAnchor<'static> {
        let authority = "-addext basicConstraints=critical,CA:TRUE";
        for (name, options) in [
            ("root", authority.into()),
            ("intermediate", format!("{authority} -CA root.pem -CAkey root.key")),
            ("leaf", "-addext subjectAltName=DNS:server.test -CA intermediate.pem -CAkey intermediate.key".into()),
        ] {
            self.run(&format!(
                "req -x509 -newkey {new_key} -noenc -subj /CN={name} -keyout {name}.key -out {name}.pem {options} \
                 -not_before 20200101000000Z -not_after 20991231000000Z"
            ));
        }
        certificate::trust_anchor(&self.run("x509 -in root.pem -outform DER").into()).unwrap()
    }

    /// Makes this the root that [`VERIFY`] trusts.
    pub fn trust(&self, root: &CertificateDer<'_>) {
        self.write("trusted.der", root);
        self.run("x509 -inform DER -in trusted.der -out trusted.pem");
    }
}

pub const OWN_CHAIN: &str = "-cert leaf.pem -key leaf.key -cert_chain intermediate.pem";
pub const VERIFY: &str = "-verifyCAfile trusted.pem -verify_return_error -verify_quiet";

impl Drop for OpenSsl {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// A running `s_client` or `s_server`.
pub struct Peer {
    child: Child,
    output: BufReader<PipeReader>,
}

impl Peer {
    /// Where `s_server` says that it listens.
    pub fn address(&mut self) -> String {
        let mut lines = self.output.by_ref().lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.into())).expect("s_server starts")
    }

    /// Gives it a line to send.
    pub fn say(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    /// All that it printed, once it has ended well.
    pub fn finish(mut self) -> String {
        let mut printed = String::new();
        self.output.read_to_string(&mut printed).unwrap();
        assert!(self.child.wait().unwrap().success(), "{printed}");
        printed
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
