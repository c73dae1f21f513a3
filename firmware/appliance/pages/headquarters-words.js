// The words for sites, imports and signals.

export const HEADQUARTERS_WORDS = {
  site: ["Site", "Centro"],
  sites: ["Sites", "Centros"],
  allSites: ["All sites", "Todos los centros"],
  numberAtSite: ["{0}, where it is #{1}", "{0}, donde es el #{1}"],
  madeElsewhere: ["imported", "importado"],
  lastReported: ["Last import with news", "Última importación con novedades"],
  newestMessage: ["Newest message", "Mensaje más reciente"],

  import: ["Import", "Importar"],
  importText: [
    "Take in other sites' exports in JSON Lines. Each record is kept once, and your own changes stay.",
    "Incorpore las exportaciones de otros centros en JSON Lines. Cada registro se guarda una vez y sus propios cambios se conservan.",
  ],
  exportFiles: ["The exports", "Las exportaciones"],
  identity: ["The file of headquarters' secret key", "El archivo de la clave secreta de la sede"],
  identityHint: ["For encrypted exports. It is not kept.", "Para exportaciones cifradas. No se guarda."],
  notAKey: ["This file holds no secret key. Choose the one with AGE-SECRET-KEY in it.", "Este archivo no contiene una clave secreta. Elija el que contiene AGE-SECRET-KEY."],
  importTooLarge: ["Not imported: it is too large for this page. Use the command tamiz import.", "No se importó: es demasiado grande para esta página. Use la orden tamiz import."],
  imported: ["New: {0}. Updated: {1}. Unchanged: {2}.", "Nuevos: {0}. Actualizados: {1}. Sin cambios: {2}."],
  "imported:erased": ["Erased, as at their site: {0}.", "Borrados, como en su centro: {0}."],
  "imported:left_erased": ["Left out as erased: {0}.", "Omitidos por estar borrados: {0}."],
  "imported:unreadable": ["Unreadable at their site: {0}.", "Ilegibles en su centro: {0}."],

  signals: ["Signals", "Señales"],
  signal: ["Signal", "Señal"],
  signalCaution: [
    "A signal is a question, not a finding. It says that a pair is reported more often than others, and not that the drug is the cause. Read its messages.",
    "Una señal es una pregunta, no una conclusión. Indica que un par se notifica más que otros, no que el medicamento sea la causa. Lea sus mensajes.",
  ],
  signalsCounted: [
    "People who reported a suspect drug with a reaction: {0}. Each counts once. Pairs marked as a signal: {1}.",
    "Personas que notificaron un medicamento sospechoso con una reacción: {0}. Cada una cuenta una vez. Pares marcados como señal: {1}.",
  ],
  measuresHelp: [
    "PRR and ROR compare a pair with the other drugs' reports, where 1 is no difference. IC does so with caution for small numbers, where 0 is no difference. A pair is marked from three reports, if IC025, the lower end of IC's interval, is above 0.",
    "PRR y ROR comparan un par con las notificaciones de los demás medicamentos, y 1 es ninguna diferencia. IC lo hace con cautela ante cifras pequeñas, y 0 es ninguna diferencia. Un par se marca desde tres notificaciones, si IC025, el límite inferior de su intervalo, supera 0.",
  ],
  searchPairs: ["Search, such as: jaundice, hepatitis, liver", "Buscar, por ejemplo: ictericia, hepatitis, hepático"],
  together: ["All of “{0}” together", "Todos los de «{0}» juntos"],
  noPairs: ["No report here has both a suspect drug and a reaction.", "Ninguna notificación tiene aquí un medicamento sospechoso y una reacción."],
  pair: ["Drug → reaction", "Medicamento → reacción"],
  reports: ["Reports", "Notificaciones"],
  lots: ["Lots that several people have reported", "Lotes notificados por varias personas"],
  outsideWeeks: ["Reports dated outside these weeks: {0}", "Notificaciones fuera de estas semanas: {0}"],
  readMessages: ["Read the messages", "Leer los mensajes"],
};
