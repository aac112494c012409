# Recompute the scaled-down study. It needs the corpora, and many hours without a GPU.
study: cpu
train_study: true
recompute: true
