// Makes the code in a chapter live: its examples, and then its exercises.
if (/\/course\/[^/]*$/.test(location.pathname)) {
  const [{ examples }, { exercises }] = await Promise.all([
    import("./examples.js"),
    import("./exercises.js"),
  ]);
  examples([...document.querySelectorAll(".highlight-pycon")]);
  exercises([...document.querySelectorAll(".highlight-py")]);
}
