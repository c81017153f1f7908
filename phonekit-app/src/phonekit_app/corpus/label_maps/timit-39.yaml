# TIMIT's 61 labels as the 39 classes that are scored (Lee and Hon, 1989).
# Labels that are not listed stay as they are.
for: [aa, ae, ah, ao, aw, ax, ax-h, axr, ay, b, bcl, ch, d, dcl, dh, dx, eh, el, em, en, eng, epi,
  er, ey, f, g, gcl, "h#", hh, hv, ih, ix, iy, jh, k, kcl, l, m, n, ng, nx, ow, oy, p, pau, pcl, q,
  r, s, sh, t, tcl, th, uh, uw, ux, v, w, y, z, zh]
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
