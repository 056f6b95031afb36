// Stands in for the part of VS Code's API that the extension uses. The tests read what has been registered here.

module.exports = {
  settings: {},
  registered: {},
  DebugAdapterExecutable: class {
    constructor(command, args) {
      Object.assign(this, { command, args });
    }
  },
  workspace: {
    getConfiguration: (section) => ({
      get: (key, fallback) => module.exports.settings[`${section}.${key}`] ?? fallback,
    }),
  },
  debug: {
    registerDebugConfigurationProvider: register,
    registerDebugAdapterDescriptorFactory: register,
  },
};

function register(type, provider) {
  const { registered } = module.exports;
  registered[type] = { ...registered[type], ...provider };
}
