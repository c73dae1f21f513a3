// The words for each notice, by its kind, and for each refusal, by its code. Each says what to do.

export const TROUBLE_WORDS = {
  "notice:unsaved-urgent": [
    "An urgent message could not be stored. Find the person now.",
    "No se pudo guardar un mensaje urgente. Busque a la persona ahora.",
  ],
  "notice:disk-full": [
    "The disk is full, so new messages are refused. Take reports on paper, and ask your technician to make room.",
    "El disco está lleno y se rechazan los mensajes nuevos. Anote los avisos en papel y pida al técnico que libere espacio.",
  ],
  "notice:storage": [
    "Messages cannot be stored. Take reports on paper, and call your technician.",
    "No se pueden guardar mensajes. Anote los avisos en papel y llame al técnico.",
  ],
  "notice:model": [
    "No model could be loaded. Read every message, and call your technician.",
    "No se pudo cargar ningún modelo. Lea todos los mensajes y llame al técnico.",
  ],
  "notice:model-skipped": [
    "The newest model could not be loaded, so an older one is in use. Tell your technician.",
    "No se pudo cargar el modelo más reciente y se usa uno anterior. Avise al técnico.",
  ],
  "notice:settings": [
    "These lines of the settings are wrong and are ignored. Ask your technician to correct them.",
    "Estas líneas de la configuración tienen errores y no se aplican. Pida al técnico que las corrija.",
  ],
  "notice:danger-signs": [
    "These lines of the site's danger signs are wrong and raise no alarm. Look out for those signs, and ask your technician to correct the lines.",
    "Estas líneas de los signos de alarma del centro tienen errores y no dan aviso. Vigile esos signos y pida al técnico que las corrija.",
  ],
  "notice:terms": [
    "These lines of the site's own words are wrong, so those words get no code. Ask your technician to correct them.",
    "Estas líneas de las palabras propias del centro tienen errores y esas palabras quedan sin código. Pida al técnico que las corrija.",
  ],
  "notice:inbox": [
    "Some SMS cannot be taken in, and may be urgent. Call your technician today.",
    "Hay SMS que no se pueden recibir y podrían ser urgentes. Llame hoy al técnico.",
  ],
  "notice:sms-daemon": [
    "No SMS can arrive, because the SMS program (Gammu) is not running. Restart the device. If this stays, call your technician.",
    "No pueden llegar SMS porque el programa de SMS (Gammu) está parado. Reinicie el equipo. Si sigue igual, llame al técnico.",
  ],
  "notice:modem": [
    "No SMS can arrive: the modem does not answer, has no network, or its PIN was refused. Check its cable, aerial and SIM, then call your technician.",
    "No pueden llegar SMS: el módem no responde, no tiene cobertura o se rechazó el PIN. Revise el cable, la antena y la SIM, y después llame al técnico.",
  ],
  "notice:sms-unsent": [
    "An SMS from this device was not sent. If the queue marks no reply as not sent, it may be an alert: ring the person on call. Check the SIM's credit.",
    "No se envió un SMS de este equipo. Si la cola no señala ninguna respuesta sin enviar, puede ser un aviso: llame a la persona de guardia. Compruebe el saldo de la SIM.",
  ],
  "notice:sms-limit": [
    "The day's SMS for replies are used up. Answers to danger signs may stop too, so ring those who send an urgent SMS.",
    "Se agotaron los SMS del día para responder. También pueden cesar las respuestas a signos de alarma: llame a quien envíe un SMS urgente.",
  ],
  "notice:alert": [
    "The alert for urgent messages has failed. Keep watch on this screen, and call your technician.",
    "El aviso de mensajes urgentes ha fallado. Vigile esta pantalla y llame al técnico.",
  ],
  "notice:swap": [
    "The system can copy messages to the disk unencrypted (swap). Ask your technician to turn swap off.",
    "El sistema puede copiar mensajes al disco sin cifrar (memoria de intercambio). Pida al técnico que la desactive.",
  ],
  "notice:volatile-data": [
    "Messages may be lost when this device is switched off, because they are not on a lasting disk. Export them now, and call your technician.",
    "Los mensajes pueden perderse al apagar el equipo, porque no están en un disco permanente. Expórtelos ahora y llame al técnico.",
  ],
  "notice:damaged-database": [
    "The database was damaged. What could be rescued is in the queue. Export it now, and ask your technician to check the card.",
    "La base de datos estaba dañada. Lo que se pudo rescatar está en la cola. Expórtelo ahora y pida al técnico que revise la tarjeta.",
  ],
  "notice:damaged-log": [
    "The latest messages and changes may have been lost. Check your latest work, and ask those who wrote lately to write again.",
    "Pueden haberse perdido los últimos mensajes y cambios. Revise su trabajo más reciente y pida a quienes escribieron hace poco que lo repitan.",
  ],
  "notice:damaged-record": [
    "Part of a record cannot be read. Review it again, and contact its sender if words are missing.",
    "Parte de un registro no se puede leer. Revíselo de nuevo y contacte al remitente si falta texto.",
  ],
  "notice:damaged-sms": [
    "An SMS arrived damaged. Read what is left of it, and contact its sender.",
    "Un SMS llegó dañado. Lea lo que queda de él y contacte al remitente.",
  ],
  "notice:damaged-model": [
    "The model was damaged, so the one before is in use. Install the newer one again.",
    "El modelo estaba dañado y se usa el anterior. Vuelva a instalar el más reciente.",
  ],
  "notice:damaged-missing-model": [
    "An installed model has disappeared, so the one before is in use. Install it again.",
    "Un modelo instalado ha desaparecido y se usa el anterior. Vuelva a instalarlo.",
  ],
  "notice:damaged-keys": [
    "A copy of the keys was damaged and has been restored. The card may be failing: export the messages, and tell your technician.",
    "Una copia de las claves estaba dañada y se ha restaurado. La tarjeta puede estar fallando: exporte los mensajes y avise al técnico.",
  ],
  "notice:unknown": ["The device has a fault. Call your technician.", "El equipo tiene un fallo. Llame al técnico."],

  "error:invalid": [
    "The device did not understand this. Check what you entered, or reload the page.",
    "El equipo no ha entendido la petición. Revise lo que ha escrito o recargue la página.",
  ],
  "error:signed-out": [
    "The device has signed you out, as it does when it restarts. Sign in again.",
    "El equipo ha cerrado su sesión, como ocurre al reiniciarse. Vuelva a entrar.",
  ],
  "error:wrong-passphrase": [
    "The name or the passphrase is wrong. Type them again.",
    "El nombre o la frase de acceso no son correctos. Vuelva a escribirlos.",
  ],
  "error:forbidden": [
    "The device cannot be used at this address. Ask your technician for the right one.",
    "El equipo no se puede usar con esta dirección. Pida la correcta al técnico.",
  ],
  "error:not-manager": ["Only a manager can do this. Ask one.", "Solo un responsable puede hacer esto. Pídaselo a uno."],
  "error:in-case": [
    "A case holds this message, and must be erased with it.",
    "Un caso contiene este mensaje y debe borrarse con él.",
  ],
  "error:reply-refused": [
    "This reply cannot be sent. Reach the person another way.",
    "No se puede enviar esta respuesta. Contacte a la persona de otro modo.",
  ],
  "error:import-refused": [
    "Not imported: the file is damaged or cut short. Copy it again, or ask its site for a new export.",
    "No se importó: el archivo está dañado o incompleto. Cópielo de nuevo o pida otra exportación a su centro.",
  ],
  "error:import-refused:needs-key": [
    "Not imported: the file is encrypted. Choose the file of headquarters' secret key too.",
    "No se importó: el archivo está cifrado. Elija también el archivo de la clave secreta de la sede.",
  ],
  "error:import-refused:wrong-key": [
    "Not imported: the file is encrypted to another key. Choose headquarters' key, or its site's recovery key.",
    "No se importó: el archivo está cifrado con otra clave. Elija la de la sede o la de recuperación de su centro.",
  ],
  "error:import-refused:not-an-export": [
    "Not imported: this is not an export in JSON Lines. Ask its site to export in that format.",
    "No se importó: no es una exportación en JSON Lines. Pida a su centro que exporte en ese formato.",
  ],
  "error:not-found": [
    "The device does not know this request. Reload the page.",
    "El equipo no conoce esta petición. Recargue la página.",
  ],
  "error:gone": [
    "This record has been erased. Go on with another.",
    "Este registro se ha borrado. Continúe con otro.",
  ],
  "error:slow": [
    "The connection was too slow. Try again.",
    "La conexión fue demasiado lenta. Inténtelo de nuevo.",
  ],
  "error:stale": [
    "This record has just changed, so nothing was done. Read it again first.",
    "Este registro acaba de cambiar y no se ha hecho nada. Vuelva a leerlo primero.",
  ],
  "error:cannot-lower": [
    "The device too may have found this urgent or serious, so it cannot be lowered. Tick it again, and close it once it is dealt with.",
    "Es posible que el equipo también lo considere urgente o grave, y no se puede bajar. Vuelva a marcarlo y ciérrelo cuando esté atendido.",
  ],
  "error:model-changed": [
    "Someone has changed the models meanwhile, so none was removed. Look at which is in use now.",
    "Alguien ha cambiado los modelos entretanto y no se ha quitado ninguno. Mire cuál está en uso ahora.",
  ],
  "error:too-large": [
    "This is too large for the device. Shorten the text, or choose another file.",
    "Es demasiado grande para el equipo. Acorte el texto o elija otro archivo.",
  ],
  "error:not-json": [
    "The request arrived in the wrong form. Reload the page.",
    "La petición llegó con un formato incorrecto. Recargue la página.",
  ],
  "error:model-refused": [
    "The model was not changed. Look at which is in use, and tell your technician.",
    "El modelo no se ha cambiado. Mire cuál está en uso y avise al técnico.",
  ],
  "error:model-refused:unreadable": [
    "The model was not changed: the file is incomplete, or is not a model for this device. Copy it again.",
    "El modelo no se ha cambiado: el archivo está incompleto o no es un modelo para este equipo. Vuelva a copiarlo.",
  ],
  "error:model-refused:untrusted": [
    "The model was not changed: the file has no signature that this device trusts. Ask headquarters for a signed copy.",
    "El modelo no se ha cambiado: el archivo no lleva una firma en la que confíe este equipo. Pida una copia firmada a la sede.",
  ],
  "error:model-refused:older": [
    "The model was not changed: the file is older than one that this device has had. Ask headquarters for the latest.",
    "El modelo no se ha cambiado: el archivo es anterior a uno que ya tuvo este equipo. Pida el más reciente a la sede.",
  ],
  "error:model-refused:worse": [
    "The model was not changed: the new one failed the device's checks. Send headquarters the technical detail.",
    "El modelo no se ha cambiado: el nuevo no pasó las pruebas del equipo. Envíe el detalle técnico a la sede.",
  ],
  "error:clock-refused": [
    "The clock could not be set. Check the date. If it is right, call your technician.",
    "No se pudo poner el reloj en hora. Compruebe la fecha. Si es correcta, llame al técnico.",
  ],
  "error:wait": [
    "Too many wrong guesses. Try again in {0} seconds.",
    "Demasiados intentos fallidos. Vuelva a intentarlo en {0} segundos.",
  ],
  "error:busy": ["The device is busy. Try again.", "El equipo está ocupado. Inténtelo de nuevo."],
  "error:failed": [
    "That failed. Try again, and if it still fails, call your technician.",
    "No se pudo hacer. Inténtelo de nuevo y, si sigue fallando, llame al técnico.",
  ],
  "error:disk-full": [
    "The disk is full. Ask your technician to make room.",
    "El disco está lleno. Pida al técnico que libere espacio.",
  ],
  "error:offline": [
    "The device does not answer. Check that it is on, and try again.",
    "El equipo no responde. Compruebe que está encendido e inténtelo de nuevo.",
  ],
};
