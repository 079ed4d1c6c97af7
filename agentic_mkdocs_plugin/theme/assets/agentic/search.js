// Loads the search engine, which is in search/, when the first query is typed.
agentic.search ??= (() => {
  // Each gives a function that gets those before it.
  const MODULES = ["words", "files", "query", "ranking", "results"];
  let engine;

  async function start() {
    const [snowball, ...makers] = await Promise.all(["snowball", ...MODULES].map((name) => agentic.load(`assets/agentic/search/${name}.js`)));
    const modules = { snowball };
    MODULES.forEach((name, number) => (modules[name] = makers[number](modules)));
    return modules.results;
  }

  return async (query, filters) => {
    engine ??= start().catch((error) => {
      engine = undefined;
      throw error;
    });
    return (await engine)(query, filters);
  };
})();
