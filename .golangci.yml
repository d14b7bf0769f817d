version: "2"
linters:
  enable: [depguard, errorlint, misspell, unconvert]
  settings:
    staticcheck:
      # The defaults, less De Morgan's law: !(x > 0) is how NaN is caught.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001]
    depguard:
      # The layers of docs/architecture.md. Each rule keeps one layer from the files that are not in it or above it.
      # A new package joins its layer's pattern and, above layer 0, its deny list.
      rules:
        layer-5:
          files:
            - &outside5 "!${config-path}/{cmd,bench,examples,internal/demo}/**"
            - "!$test"
          deny:
            - { pkg: github.com/sparselex/sparselex/cmd, desc: &above5 it is in layer 5 above this package }
            - { pkg: github.com/sparselex/sparselex/internal/demo, desc: *above5 }
        layer-4:
          files:
            - &outside4 "!${config-path}/{mamus,transgram,bisparse,baseline,eval}/**"
            - *outside5
            - "!$test"
          deny:
            - { pkg: github.com/sparselex/sparselex/mamus, desc: &above4 it is in layer 4 above this package }
            - { pkg: github.com/sparselex/sparselex/transgram, desc: *above4 }
            - { pkg: github.com/sparselex/sparselex/bisparse, desc: *above4 }
            - { pkg: github.com/sparselex/sparselex/baseline, desc: *above4 }
            - { pkg: github.com/sparselex/sparselex/eval, desc: *above4 }
        layer-3:
          files:
            - &outside3 "!${config-path}/{model,internal/run/job}/**"
            - *outside4
            - *outside5
            - "!$test"
          deny:
            - { pkg: github.com/sparselex/sparselex/model, desc: &above3 it is in layer 3 above this package }
            - { pkg: github.com/sparselex/sparselex/internal/run/job, desc: *above3 }
        layer-2:
          files:
            - &outside2 "!${config-path}/{solver,lars,sgd,internal/{text/corpus,fitting/measure,fitting/splitting}}/**"
            - *outside3
            - *outside4
            - *outside5
            - "!$test"
          deny:
            - { pkg: github.com/sparselex/sparselex/solver, desc: &above2 it is in layer 2 above this package }
            - { pkg: github.com/sparselex/sparselex/lars, desc: *above2 }
            - { pkg: github.com/sparselex/sparselex/sgd, desc: *above2 }
            - { pkg: github.com/sparselex/sparselex/internal/text/corpus, desc: *above2 }
            - { pkg: github.com/sparselex/sparselex/internal/fitting/measure, desc: *above2 }
            - { pkg: github.com/sparselex/sparselex/internal/fitting/splitting, desc: *above2 }
        layer-1:
          files:
            - &outside1 "!${config-path}/{matrix,vectors,align,internal/{algebra/cca,algebra/double,algebra/search,formats/labels,formats/table,text/subword,text/tokenize,testing/testkit}}/**"
            - *outside2
            - *outside3
            - *outside4
            - *outside5
            - "!$test"
          deny:
            - { pkg: github.com/sparselex/sparselex/matrix, desc: &above1 it is in layer 1 above this package }
            - { pkg: github.com/sparselex/sparselex/vectors, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/align, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/algebra/cca, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/algebra/double, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/formats/labels, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/algebra/search, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/text/subword, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/formats/table, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/testing/testkit, desc: *above1 }
            - { pkg: github.com/sparselex/sparselex/internal/text/tokenize, desc: *above1 }
        without-a-layer:
          files:
            - &outside0 "!${config-path}/{kernels,option,checkpoint,internal/{machine,algebra/norm,algebra/scan,formats/files,formats/npy,formats/safetensors,testing/kerneltest}}/**"
            - *outside1
            - *outside2
            - *outside3
            - *outside4
            - *outside5
          list-mode: strict
          allow: [nothing]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
