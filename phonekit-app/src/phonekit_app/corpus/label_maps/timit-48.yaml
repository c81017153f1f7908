# TIMIT's 61 labels as the 48 classes that are modelled (Lee and Hon, 1989).
# Labels that are not listed stay as they are.
ax-h: ax
axr: er
hv: hh
em: m
nx: n
eng: ng
ux: uw
pcl: cl
tcl: cl
kcl: cl
bcl: vcl
dcl: vcl
gcl: vcl
"h#": sil
pau: sil
"": sil
q: null
