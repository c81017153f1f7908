# TIMIT's core test set: 24 speakers, 192 sentences.
include: [fdhc0, felc0, fjlm0, fmgd0, fmld0, fnlp0, fpas0, fpkt0, mbpm0, mcmj0, mdab0, mgrt0,
  mjdh0, mjln0, mjmp0, mklt0, mlll0, mlnt0, mnjm0, mpam0, mtas1, mtls0, mwbt0, mwew0]
exclude: ["sa[12]"]
