// The words for reports that go out.

export const REPORT_WORDS = {
  e2b: ["E2B(R3) for the national centre", "E2B(R3) para el centro nacional"],
  listing: ["Line listing of cases", "Listado de casos"],
  analysts: ["CSV for analysts", "CSV para analistas"],
  "about:e2b": [
    "The cases that are not marked as sent, or have changed since. The centre cannot open a file that is encrypted to your key.",
    "Los casos que no constan como enviados o que han cambiado desde entonces. El centro no puede abrir un archivo cifrado con la clave de la sede.",
  ],
  "about:listing": ["An Excel workbook with a row for each case.", "Un libro de Excel con una fila por caso."],
  "about:analysts": [
    "The codes, flags and day of each message and case, without senders, contacts or anyone's words.",
    "Los códigos, los indicadores y el día de cada mensaje y cada caso, sin remitentes, contactos ni texto libre.",
  ],
  alsoSent: ["Also the cases that were sent", "También los casos ya enviados"],
  onlyCase: ["Only the case with this number", "Solo el caso con este número"],
  needsSettings: [
    "Nothing was exported. Ask your technician to add these lines to tamiz.toml, with your own values, and to restart Tamiz.",
    "No se ha exportado nada. Pida al técnico que añada estas líneas a tamiz.toml, con sus propios valores, y que reinicie Tamiz.",
  ],
  unknownCase: ["There is no case #{0}.", "No existe el caso #{0}."],
  noneToSend: ["Nothing was exported: no case is waiting to be sent.", "No se ha exportado nada: no hay casos pendientes de envío."],
  noneWhole: ["Nothing was exported: no case is complete.", "No se ha exportado nada: ningún caso está completo."],
  casesInFile: ["Cases in the file: {0}.", "Casos incluidos en el archivo: {0}."],
  heldBack: ["Left out until they are complete: {0}", "Excluidos hasta que estén completos: {0}"],
  markAllSent: ["The centre has the file: mark them as sent", "El centro ya tiene el archivo: marcarlos como enviados"],
  markedSent: ["Marked as sent: {0}.", "Marcados como enviados: {0}."],
  changedSinceExport: ["Changed since the export, and so not marked: {0}.", "Sin marcar, porque cambiaron tras la exportación: {0}."],

  e2bFaults: ["To correct before it can go out as E2B: {0}", "Por corregir antes de enviarlo como E2B: {0}"],
  "problem:empty": ["{0}: missing", "{0}: falta"],
  "problem:no-meddra": ["{0}: missing. Type it in from your copy of MedDRA.", "{0}: falta. Búsquelo en su copia de MedDRA y escríbalo."],
  "problem:not-meddra": ["{0}: must be eight digits that begin with 1", "{0}: debe tener ocho cifras y empezar por 1"],
  "problem:too-long": ["{0}: more than {1} characters", "{0}: más de {1} caracteres"],
  "problem:future": ["{0}: in the future, or this device's clock is wrong", "{0}: es una fecha futura, o el reloj del equipo está mal"],
  "problem:too-old": ["{0}: more years than anyone has lived", "{0}: más años de los que nadie ha vivido"],
  "problem:pregnant-man": ["{0}: male, although the patient is pregnant", "{0}: masculino, aunque consta un embarazo"],
  "problem:before-start": ["{0}: before the start", "{0}: es anterior al inicio"],
  "problem:not-fatal": ["{0}: not fatal, although death is ticked", "{0}: no es mortal, aunque se marcó la muerte"],
  "problem:damaged": ["The case is damaged. Make it anew from its messages.", "El caso está dañado. Créelo de nuevo a partir de sus mensajes."],
};
