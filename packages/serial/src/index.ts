export { Board, type BoardListener, UART_PATIENCE, VIRTUAL_PATIENCE } from './board.ts';
export { BoardError, messageOf, WrongVersion } from './errors.ts';
export { chipLabel, explainChip, type FirmwareImage, hasFirmware, readImage, shippedImage } from './image.ts';
export type { Line, LineListener, OpenLine } from './line.ts';
export { type Basis, type Check, type Hello, type Measurement, PROTOCOL_VERSION } from './messages.ts';
export { choosePort, followPorts, isSameModel, openPort, resetChip, whyNoSerial } from './port.ts';
