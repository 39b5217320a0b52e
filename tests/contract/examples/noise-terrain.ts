export default () => ({ width: 96, height: 80 });

// Enough for seven threads.
export const large = () => ({ width: 1000, height: 900, octaves: 2 });
