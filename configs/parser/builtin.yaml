# How the shipped parser is made. It needs the spacy extra, en_core_web_md, and the parses released
# with the lattice paper under $TFATE_DATA/parses.
exclude: [lap14, res14, res15, res16]
stages:
  - teachers:
      - {source: spacy, data: [lap14, res14, res16, mams]}
    training: {epochs: 10, learning_rate: 4e-3, select: last}
  - teachers:
      - {source: file, files: [$TFATE_DATA/parses/lap14_train.jsonl]}
      - {source: file, files: [$TFATE_DATA/parses/res16_train.jsonl]}  # NPs only
    training: {epochs: 12, learning_rate: 2e-3}
