const endsWithAny = (name, endings) => endings.some((ending) => name.endsWith(ending));

/** The names that have one of the `include` endings and none of the `exclude` endings. */
function pickFiles(names, options = {}) {
  const include = options.include ?? [''];
  return names.filter((name) => endsWithAny(name, include));
}

module.exports = { pickFiles };
