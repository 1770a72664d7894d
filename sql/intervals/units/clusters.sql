-- Counts the clusters, and gives the degrees of freedom for each kind of case that a metric may
-- divide by. `cluster_size` is the mean number of cases of a class that share a cluster, for the
-- class in which that is smaller.
select
  total(1.0, pos_total + neg_total > 0) as clusters,
  coalesce(sum(pos_total), 0) as pos_total,
  coalesce(sum(neg_total), 0) as neg_total,
  sum(pos_total * pos_total) / sum(pos_total_square) as pos_cluster_size,
  sum(neg_total * neg_total) / sum(neg_total_square) as neg_cluster_size,
  least(coalesce(pos_cluster_size, neg_cluster_size), coalesce(neg_cluster_size, pos_cluster_size)) as cluster_size,
  -- Each of these is the chance that two such cases share a cluster.
  sum(pos_total * among_positives) / sum(pos_total) as pos_crowding,
  sum(neg_total * among_negatives) / sum(neg_total) as neg_crowding,
  sum(flagged_total * among_flagged) / sum(flagged_total) as flagged_crowding,
  sum(unflagged_total * among_unflagged) / sum(unflagged_total) as unflagged_crowding,
  sum((pos_total + neg_total) * among_labeled) / sum(pos_total + neg_total) as labeled_crowding,
  sum(scored_total * among_scored) / sum(scored_total) as scored_crowding,
  clusters - 1 as equal_freedom,
  freedom(pos_crowding, clusters, $classic) as among_positives_freedom,
  freedom(neg_crowding, clusters, $classic) as among_negatives_freedom,
  least(among_positives_freedom, among_negatives_freedom) as among_classes_freedom,
  freedom(flagged_crowding, clusters, $classic) as among_flagged_freedom,
  freedom(unflagged_crowding, clusters, $classic) as among_unflagged_freedom,
  freedom(labeled_crowding, clusters, $classic) as among_labeled_freedom,
  freedom(scored_crowding, clusters, $classic) as among_scored_freedom
from pulls
