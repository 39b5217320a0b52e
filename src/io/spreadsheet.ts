// A sheet of an Excel or OpenDocument workbook, through GDAL.
import { loadGdal } from "./gdal.ts";
import { chooseLayer } from "./vector/source.ts";

/** Every row as it stands, title and header included, as comma-separated text. */
export async function sheetAsCsv(path: string, sheet: string | undefined): Promise<string> {
  const options = ["HEADERS=DISABLE", "FIELD_TYPES=STRING"];
  return (await loadGdal()).using(path, "vector", (workbook) => {
    const sheets = workbook.info<{ layers: { name: string; featureCount: number }[] }>().layers
      .filter(({ featureCount }) => featureCount > 0);
    if (!sheets.length) return "";
    const { name } = chooseLayer(path, sheets, { layer: sheet });
    const [csv] = workbook.translate("sheet.csv", ["-f", "CSV", name]).values();
    // The first line holds the names that GDAL made up for the columns.
    return new TextDecoder().decode(csv).replace(/^.*\r?\n/, "");
  }, { options, drivers: ["XLSX", "ODS"] });
}
