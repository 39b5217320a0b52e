export const large = (demOf) => ({ dem: demOf(400, 330), size: 257 });
