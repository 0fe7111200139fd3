import { EVENT_ID, type Event, getScalarValue } from 'js-yaml';

export type YamlPath = readonly (string | number)[];

interface Place {
  line: number;
  children?: Map<string, Place>;
}

/** Finds the line of a path in a document. Lines are wanted only for errors, so the text is indexed on first use. */
export function lineFinder(text: string, parse: () => Event[]): (document: number, path: YamlPath) => number {
  let documents: Place[] | undefined;
  return (document, path) => {
    documents ??= indexPlaces(text, parse());
    let place = documents[document];
    for (const key of path) {
      const child = place?.children?.get(String(key));
      if (!child) break;
      place = child;
    }
    return place?.line ?? 1;
  };
}

function indexPlaces(text: string, events: Event[]): Place[] {
  const lineBreaks = /\r\n?|\n/g;
  let lineEnd = lineBreaks.exec(text);
  let line = 1;
  let next = 0;

  // Events come in the order of the text, so one pass over its line breaks serves them all.
  function lineAt(offset: number): number {
    for (; lineEnd && lineEnd.index < offset; lineEnd = lineBreaks.exec(text)) line++;
    return line;
  }

  function readNode(): Place {
    const event = events[next++];
    if (event?.type === EVENT_ID.SCALAR) return { line: lineAt(event.valueStart) };
    if (event?.type === EVENT_ID.ALIAS) return { line: lineAt(event.anchorStart) };
    if (event?.type !== EVENT_ID.MAPPING && event?.type !== EVENT_ID.SEQUENCE) return { line };
    const place = { line: lineAt(event.start), children: new Map<string, Place>() };
    for (let first = events[next]; first && first.type !== EVENT_ID.POP; first = events[next]) {
      const child = readNode();
      if (event.type === EVENT_ID.SEQUENCE) place.children.set(String(place.children.size), child);
      else {
        const key = first.type === EVENT_ID.SCALAR ? getScalarValue(text, first) : '';
        place.children.set(key, { ...readNode(), line: child.line });
      }
    }
    next++;
    return place;
  }

  const documents: Place[] = [];
  while (next < events.length) if (events[next++]?.type === EVENT_ID.DOCUMENT) documents.push(readNode());
  return documents;
}
