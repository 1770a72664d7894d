-- A figure's covariance with its reference, through the clusters that they share.
select sum(whole_pull * reference_pull) as covariance
from shared_clusters
