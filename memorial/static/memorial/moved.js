// Earlier static copies had these as files of their own. They are parts of the person's page.
const asked = location.pathname.match(
  /^(.*?)(?:\/unlisted)?(\/people\/\w{10}\/)(?:(cite|remembrance)(?:\/|\/index\.html)?|reference\.\w+)$/,
);
if (asked) location.replace(`${location.origin}${asked[1]}${asked[2]}index.html#${asked[3] ?? "cite"}`);
