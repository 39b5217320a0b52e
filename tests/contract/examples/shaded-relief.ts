export const large = (demOf) => ({ dem: demOf(1100, 1000) });
