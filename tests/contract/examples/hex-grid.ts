export default () => ({ rows: 6, cols: 7 });

export const large = () => ({ rows: 190, cols: 190 });
