# What the jobs run in under `--sdm conda`. The versions are those of requirements.txt.
# hopscope itself is not listed: jobs import the copy that started the run.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  # PyPI's torch for Linux brings gigabytes of CUDA. For `device: cuda`, write pytorch-gpu.
  - pytorch-cpu=2.13.0
  - gensim=4.4.0
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - networkx=3.6.1
  - numpy=2.4.6
  - scipy=1.17.1
  - pip:
      - implicit==0.7.3
      - inflate64==1.0.4
      - nptyping==2.0.1
      - numba==0.68.1
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pecanpy==2.0.9
      - pooch==1.9.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - snakemake==9.27.2
      - tabulate==0.10.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - urllib3==2.8.1
