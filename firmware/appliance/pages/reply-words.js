// The words for the thread with a person, and for replies by SMS.

export const REPLY_WORDS = {
  thread: ["SMS with this person", "SMS con esta persona"],
  threadOmitted: ["Earlier messages that are not shown: {0}", "Mensajes anteriores que no se muestran: {0}"],
  thisMessage: ["This message", "Este mensaje"],
  automatic: ["Automatic answer", "Respuesta automática"],
  replyTo: ["Reply by SMS to {0}", "Responder por SMS al {0}"],
  replyHint: ["Others may read their phone.", "Otros pueden leer su teléfono."],
  sendReply: ["Send SMS", "Enviar SMS"],
  replyParts: ["Takes {0} SMS. Left today: {1}.", "Ocupa {0} SMS. Quedan hoy: {1}."],
  replyNotSent: ["Not sent. {0}", "No se ha enviado. {0}"],
  replyStillUnsent: [
    "This SMS has not been sent. Send it, or go on again to leave it for later.",
    "Este SMS no se ha enviado. Envíelo, o continúe de nuevo para dejarlo para más tarde.",
  ],
  replyMayBeSent: [
    "{0} Sending it again will not send it twice.",
    "{0} Aunque lo envíe de nuevo, no saldrá dos veces.",
  ],
  replied: ["SMS to {0}: “{1}”", "SMS al {0}: «{1}»"],
  afterOurs: ["After our SMS: “{0}”", "Tras nuestro SMS: «{0}»"],
  dangerUnanswered: ["No SMS has gone to this person since this message.", "No se ha enviado ningún SMS a esta persona desde este mensaje."],
  answerBadge: ["Answer to our SMS", "Respuesta a nuestro SMS"],
  unsentBadge: ["Our SMS was not sent", "Nuestro SMS no salió"],

  "delivery:waiting": ["Waiting to be sent", "En espera de envío"],
  "delivery:sent": ["Sent", "Enviado"],
  "delivery:failed": ["Not sent. Try again, or ring the person.", "No se envió. Inténtelo de nuevo o llame a la persona."],
  "delivery:lost": [
    "Probably not sent: it left the outbox, as happens at a restart. Send it again, or ring the person.",
    "Probablemente no se envió: desapareció de la bandeja de salida, como ocurre al reiniciar. Envíelo de nuevo o llame a la persona.",
  ],
  "delivery:unconfirmed": [
    "Left the outbox. This device cannot tell whether it was sent.",
    "Salió de la bandeja de salida. Este equipo no puede saber si se envió.",
  ],
  "delivery:over-limit": [
    "Not sent: the day's SMS were used up. Ring the person.",
    "No se envió: se agotaron los SMS del día. Llame a la persona.",
  ],

  "error:reply-refused:imported": [
    "Only the site that received this message can reply to it.",
    "Solo el centro que recibió este mensaje puede responderlo.",
  ],
  "error:reply-refused:no-service": [
    "This device is not set up to send SMS.",
    "Este equipo no está preparado para enviar SMS.",
  ],
  "error:reply-refused:no-number": [
    "No SMS can be sent: this is not a full telephone number.",
    "No se puede enviar un SMS: no es un número de teléfono completo.",
  ],
  "error:reply-refused:barred": [
    "This device sends no SMS to this number, because it is premium-rate or abroad. Reach the person another way.",
    "Este equipo no envía SMS a este número, por ser de tarifa especial o del extranjero. Contacte a la persona de otro modo.",
  ],
  "error:reply-refused:other-number": [
    "The person's number has changed. Check it, and send again.",
    "El número de la persona ha cambiado. Compruébelo y envíe de nuevo.",
  ],
  "error:reply-refused:empty": ["Write the reply first.", "Escriba primero la respuesta."],
  "error:reply-refused:too-long": ["It is too long. Shorten it.", "Es demasiado largo. Acórtelo."],
  "error:reply-refused:limit": [
    "Too few of the day's SMS are left. Ring the person, or reply later.",
    "No quedan suficientes SMS por hoy. Llame a la persona o responda más tarde.",
  ],
};
