"""The works that a report may cite."""

from __future__ import annotations

_KDD = "ACM SIGKDD International Conference on Knowledge Discovery and Data Mining"
_EMNLP = "Conference on Empirical Methods in Natural Language Processing"

REFERENCES = {
    "AlSumait et al., 2008": "AlSumait, L., Barbará, D., & Domeniconi, C. (2008). On-line LDA: Adaptive topic models "
    "for mining text streams with applications to topic detection and tracking. Proceedings of the 8th IEEE "
    "International Conference on Data Mining, 3–12.",
    "Angelopoulos et al., 2023": "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023). PPI++: Efficient "
    "prediction-powered inference. arXiv:2311.01453.",
    "Angelov, 2020": "Angelov, D. (2020). Top2Vec: Distributed representations of topics. arXiv:2008.09470.",
    "Benjamini & Hochberg, 1995": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A "
    "practical and powerful approach to multiple testing. Journal of the Royal Statistical Society B, 57(1), 289–300.",
    "Benjamini & Yekutieli, 2005": "Benjamini, Y., & Yekutieli, D. (2005). False discovery rate–adjusted multiple "
    "confidence intervals for selected parameters. Journal of the American Statistical Association, 100(469), 71–81.",
    "Blei et al., 2003": "Blei, D. M., Ng, A. Y., & Jordan, M. I. (2003). Latent Dirichlet allocation. Journal of "
    "Machine Learning Research, 3, 993–1022.",
    "Bouma, 2009": "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation extraction. "
    "Proceedings of the Biennial GSCL Conference, 31–40.",
    "Campello et al., 2013": "Campello, R. J. G. B., Moulavi, D., & Sander, J. (2013). Density-based clustering based "
    "on hierarchical density estimates. Advances in Knowledge Discovery and Data Mining (PAKDD 2013), 160–172.",
    "Chang et al., 2009": "Chang, J., Boyd-Graber, J., Gerrish, S., Wang, C., & Blei, D. M. (2009). Reading tea "
    "leaves: How humans interpret topic models. Advances in Neural Information Processing Systems, 22, 288–296.",
    "Feng et al., 2025": "Feng, Y., Chen, Z., Zhang, Y., Huang, W., Zhang, X., & He, S. (2025). BERTopic_Teen: A "
    "multi-module optimization approach for short text topic modeling in adolescent health. Frontiers in Public "
    "Health, 13, 1608241. doi:10.3389/fpubh.2025.1608241",
    "Griffiths & Steyvers, 2004": "Griffiths, T. L., & Steyvers, M. (2004). Finding scientific topics. Proceedings of "
    "the National Academy of Sciences, 101(suppl. 1), 5228–5235.",
    "Grootendorst, 2022": "Grootendorst, M. (2022). BERTopic: Neural topic modeling with a class-based TF-IDF "
    "procedure. arXiv:2203.05794.",
    "Lau et al., 2012": "Lau, J. H., Collier, N., & Baldwin, T. (2012). On-line trend analysis with topic models: "
    "#twitter trends detection topic model online. Proceedings of the 24th International Conference on "
    "Computational Linguistics, 1519–1534.",
    "Lee & Seung, 1999": "Lee, D. D., & Seung, H. S. (1999). Learning the parts of objects by non-negative matrix "
    "factorization. Nature, 401(6755), 788–791.",
    "Li et al., 2016": "Li, C., Wang, H., Zhang, Z., Sun, A., & Ma, Z. (2016). Topic modeling for short texts with "
    "auxiliary word embeddings. Proceedings of SIGIR 2016.",
    "McInnes et al., 2018": "McInnes, L., Healy, J., & Melville, J. (2018). UMAP: Uniform manifold approximation and "
    "projection for dimension reduction. arXiv:1802.03426.",
    "Mikolov et al., 2013": "Mikolov, T., Sutskever, I., Chen, K., Corrado, G. S., & Dean, J. (2013). Distributed "
    "representations of words and phrases and their compositionality. Advances in Neural Information Processing "
    "Systems, 26, 3111–3119.",
    "Mimno et al., 2011": "Mimno, D., Wallach, H. M., Talley, E., Leenders, M., & McCallum, A. (2011). Optimizing "
    f"semantic coherence in topic models. Proceedings of the 2011 {_EMNLP}, 262–272.",
    "Qin et al., 2025": "Qin, S., Zhang, M., Hu, H., & Li, G. (2025). A joint-training topic model for social media "
    "texts. Humanities and Social Sciences Communications, 12. doi:10.1057/s41599-025-04551-2",
    "Reimers & Gurevych, 2019": "Reimers, N., & Gurevych, I. (2019). Sentence-BERT: Sentence embeddings using Siamese "
    f"BERT-networks. Proceedings of the 2019 {_EMNLP}, 3982–3992.",
    "Sievert & Shirley, 2014": "Sievert, C., & Shirley, K. (2014). LDAvis: A method for visualizing and interpreting "
    "topics. Proceedings of the Workshop on Interactive Language Learning, Visualization, and Interfaces, 63–70.",
    "Simes, 1986": "Simes, R. J. (1986). An improved Bonferroni procedure for multiple tests of significance. "
    "Biometrika, 73(3), 751–754.",
    "Wilson, 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association, 22(158), 209–212.",
    "Xu et al., 2008": "Xu, L., Lin, H., Pan, Y., et al. (2008). 情感词汇本体的构造. 情报学报, 27(2), 180–185.",
    "Yin & Wang, 2014": "Yin, J., & Wang, J. (2014). A Dirichlet multinomial mixture model-based approach for short "
    f"text clustering. Proceedings of the 20th {_KDD}, 233–242.",
    "Zuo et al., 2016": "Zuo, Y., Wu, J., Zhang, H., Lin, H., Wang, F., Xu, K., & Xiong, H. (2016). Topic modeling of "
    f"short texts: A pseudo-document view. Proceedings of the 22nd {_KDD}, 2105–2114.",
}


def cited_in(text: str) -> list[str]:
    """The references of the citations in a text, in alphabetical order."""
    return [reference for citation, reference in REFERENCES.items() if citation in text]
