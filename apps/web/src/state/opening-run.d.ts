declare module 'virtual:opening-run' {
  const run: import('@handshake-lab/engine').TracedRun;
  export default run;
}
