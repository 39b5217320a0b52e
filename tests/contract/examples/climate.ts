export default (dem) => ({ dem, seaLevel: 400 });
