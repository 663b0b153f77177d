#!/bin/sh
# Download and unpack the fonts and decks into OUTPUT_DIRECTORY. Needs apt-get, dpkg and npm.
set -eu

output_directory=${1:?usage: download_sources.sh OUTPUT_DIRECTORY}
script_directory=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$output_directory/archives"
cd "$output_directory/archives"

apt-get download gnome-cards-data fonts-averia-serif-gwf fonts-b612 fonts-cabin fonts-clear-sans \
    fonts-cmu fonts-comfortaa fonts-courier-prime fonts-crosextra-caladea fonts-crosextra-carlito \
    fonts-dejavu-core fonts-dejavu-extra fonts-freefont-ttf fonts-go fonts-ipafont-gothic \
    fonts-ipafont-mincho fonts-lato fonts-league-spartan fonts-liberation2 fonts-linuxlibertine \
    fonts-mplus fonts-nanum fonts-open-sans fonts-opendin fonts-paratype fonts-play \
    fonts-quicksand fonts-roboto-slab fonts-roboto-unhinted fonts-routed-gothic fonts-sil-andika \
    fonts-sil-charis fonts-stix fonts-texgyre fonts-tuffy fonts-vlgothic fonts-yanone-kaffeesatz
for archive in *.deb; do
    dpkg -x "$archive" "../${archive%%_*}"
done

npm pack --silent @letele/playing-cards@0.1.0 @younestouati/playing-cards-standard-deck@3.0.0
for font in aleo antonio arvo barlow-condensed besley bitter bree-serif hepta-slab league-gothic \
    oswald patua-one rokkitt sanchez slabo-27px zilla-slab; do
    npm pack --silent "@fontsource/$font@5.3.0"
done
for archive in *.tgz; do
    mkdir -p "../${archive%-*}"
    tar -xzf "$archive" -C "../${archive%-*}" --strip-components=1
done

node "$script_directory/export_react_cards.mjs" ../letele-playing-cards
