import { Encoder } from 'cbor-x/index-no-eval';

/** CBOR carries what IPC's structured clone does: typed arrays as raw bytes, `undefined`, NaN, maps and sets. */
export const wire = new Encoder({ useRecords: false, mapsAsObjects: true, tagUint8Array: true, variableMapSize: true });
