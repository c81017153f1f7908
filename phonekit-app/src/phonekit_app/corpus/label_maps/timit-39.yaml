# TIMIT's 61 labels as the 39 classes that are scored (Lee and Hon, 1989).
# Labels that are not listed stay as they are.
ao: aa
ax: ah
ax-h: ah
axr: er
hv: hh
ix: ih
el: l
em: m
en: n
nx: n
eng: ng
zh: sh
ux: uw
pcl: sil
tcl: sil
kcl: sil
bcl: sil
dcl: sil
gcl: sil
"h#": sil
pau: sil
epi: sil
"": sil
q: null
