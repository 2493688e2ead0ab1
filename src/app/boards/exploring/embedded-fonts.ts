const ADDRESS = /(?<=url\(")[^"]+/;

/**
 * The page's font rules with their files inside. html-to-image would find the files by way of a
 * `<base>` element, which the Content-Security-Policy forbids.
 */
export async function embeddedFonts(): Promise<string> {
  const rules = [...document.styleSheets]
    .filter(({ href }) => href === null || href.startsWith(location.origin))
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule);
  return (await Promise.all(rules.map(embed))).join('\n');
}

async function embed({ cssText }: CSSFontFaceRule): Promise<string> {
  const [address] = ADDRESS.exec(cssText) ?? [];
  if (!address) return cssText;
  const response = await fetch(address);
  return cssText.replace(address, await dataUrlOf(await response.blob()));
}

function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}
