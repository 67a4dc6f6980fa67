appId: dev.whittle.workbench
productName: Whittle
directories:
  output: release
  buildResources: build
# Every dependency is bundled into dist/.
files: [dist, docs, README.md, '!node_modules']
npmRebuild: false
# clang reads the sample's sources, and it cannot read inside an archive.
asar: false
electronLanguages: [en-US, en]
icon: build/icon.png
linux:
  target: [AppImage, tar.gz]
  category: Development
  executableName: whittle
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
