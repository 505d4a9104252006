startFindings();
startLookup();
startChecks();
for (const holder of document.querySelectorAll("[data-copies]")) {
  const { copies } = holder.dataset;
  put(
    holder,
    copyButton(`Copy the ${copies}`, () => byId(copies).innerText),
  );
}
startCloseUps(setCloseUp);
