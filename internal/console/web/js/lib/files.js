// Getting data into and out of the browser.

export const MOST_BYTES = 23 * 2 ** 20; // in base64, this fills the API's 32 MiB

/** @param {Blob} file @returns {Promise<string>} its bytes as they are, since the server knows more encodings */
export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).slice(String(reader.result).lastIndexOf(',') + 1));
    reader.onerror = () => reject(new Error('A file could not be read. Choose it again.'));
    reader.readAsDataURL(file);
  });
}

/** Reports whether the text reached the clipboard, which browsers offer only on HTTPS and localhost. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
