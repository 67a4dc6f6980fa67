/** WebAssembly text, which build/wat.js assembles. */
declare module '*.wat' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
