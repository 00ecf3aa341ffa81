# Build each system's installer on that system: npm installs only its own native modules.
appId: app.lectern.desktop
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: packaging
icon: renderer/public/icon.png
publish: null

# Every native module is prebuilt for Node-API.
npmRebuild: false
beforePack: packaging/bundle-models.js
afterPack: packaging/bundle-runtime.js
electronLanguages: [en, en-US, en-GB, zh-CN, zh_CN]

files:
  - dist
  - models
  - skills
  - "!**/*.{map,d.ts,d.mts,d.cts}"
  # Binaries for other systems.
  - "!node_modules/onnxruntime-node/bin/*/!(${platform})/**"
  - "!node_modules/onnxruntime-node/bin/*/*/!(${arch})/**"
  - "!node_modules/@photostructure/sqlite/prebuilds/!(${platform}-${arch})/**"
  - "!node_modules/**/*-musl/**"
  # Sources, builds for browsers, and OCR data that is not used.
  - "!node_modules/@photostructure/sqlite/src/**"
  - "!node_modules/@tesseract.js-data/*/4.0.0/**"
  - "!node_modules/tesseract.js-core/*.wasm.js"
  - "!node_modules/pdfjs-dist/{build,web,image_decoders,legacy/web,legacy/image_decoders}/**"
asarUnpack:
  - "**/*.{node,dll,dylib,so,so.*}"
extraResources:
  - from: release/models
    to: models

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.productivity
win:
  target: nsis
linux:
  target: AppImage
  category: Office
  syncDesktopName: true
appImage:
  # The default turns Chromium's sandbox off.
  executableArgs: []
