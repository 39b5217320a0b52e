export const large = (demOf) => ({ dem: demOf(800, 700) });
