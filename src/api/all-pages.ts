/** Every page of a list, fetched in turn. */
export async function allPages<Page extends { nextPageToken?: string }>(
  fetchPage: (pageToken: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await fetchPage(pages.at(-1)?.nextPageToken));
  while (pages.at(-1)!.nextPageToken);
  return pages;
}
