// Light or dark follows the system until someone chooses.

const KEY = 'tandem-theme';
const root = document.documentElement;

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is blocked, so the choice lasts as long as the page.
  }
}

export const restoreTheme = () => withStorage((storage) => { root.dataset.theme = storage.getItem(KEY) ?? ''; });

export function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  const choice = next === system ? '' : next;
  root.dataset.theme = choice;
  withStorage((storage) => storage.setItem(KEY, choice));
}
